_target_: lit.Lit
rate: 0.2
