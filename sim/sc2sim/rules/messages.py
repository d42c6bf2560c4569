"""What the game tells a player: why an order was refused, and alerts. Names are the protocol's."""

from enum import IntEnum, auto


class Refusal(IntEnum):
    """The protocol's `ActionResult`. An order that was taken gives 0."""

    Success = 0
    NotSupported = auto()  # No such ability, or not for these units.
    Error = auto()
    YouCantControlThatUnit = auto()
    NotEnoughMinerals = auto()
    NotEnoughVespene = auto()
    NotEnoughFood = auto()
    NotEnoughEnergy = auto()
    NotEnoughLife = auto()
    TechRequirementsNotMet = auto()
    BuildTechRequirementsNotMet = auto()
    BuildingIsUnderConstruction = auto()
    QueueIsFull = auto()
    OrderQueueIsFull = auto()
    NotWhileOccupied = auto()
    CantFindCancelOrder = auto()
    CantUseMinimap = auto()
    MustTargetUnit = auto()
    MustTargetVisibleUnit = auto()
    MustTargetVisibleLocation = auto()
    MustTargetResources = auto()
    CantTargetThatUnit = auto()
    RequiresRepairTarget = auto()
    CantBuildOnThat = auto()
    CantBuildLocationInvalid = auto()
    CantBuildTooCloseToResources = auto()
    CantBuildTooCloseToCreepSource = auto()
    CantBuildTooFarFromCreepSource = auto()
    CantBuildTooFarFromBuildPowerSource = auto()
    CantTrainTooFarFromTrainPowerSource = auto()
    CantFindPlacementLocation = auto()
    CouldntReachTarget = auto()
    CouldntAllocateUnit = auto()


class Alert(IntEnum):
    TrainUnitComplete = 0
    TrainWorkerComplete = auto()
    TrainError = auto()
    BuildingComplete = auto()
    AddOnComplete = auto()
    MorphComplete = auto()
    ResearchComplete = auto()
    LarvaHatched = auto()
    MULEExpired = auto()
    UnitUnderAttack = auto()
    BuildingUnderAttack = auto()
    MineralsExhausted = auto()
    VespeneExhausted = auto()


ALERT_COUNT = len(Alert)
