_target_: agents.Mlp
