defaults:
  - net@agent.actor: plain
  - net@agent.critic: plain
  - _self_
agent:
  _target_: agents.Agent
