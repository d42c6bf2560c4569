"""Two random players on Simple64, through PettingZoo."""

from PIL import Image

from sc2sim.gym.parallel import parallel_env

env = parallel_env("Simple64", step_mul=64, reward="win_loss", render_mode="rgb_array")
seen, infos = env.reset(seed=0)
while env.agents:
    actions = {name: env.action_space(name).sample(infos[name]["action_mask"]) for name in seen}
    seen, rewards, terminated, truncated, infos = env.step(actions)
print(rewards)
Image.fromarray(env.render()).save("last_frame.png")
