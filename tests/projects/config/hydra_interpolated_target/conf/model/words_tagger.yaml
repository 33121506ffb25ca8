_target_: arch.Tagger
vocab:
  unknown: ${oc.select:data.unknown,0}
  open: ${data.open}
