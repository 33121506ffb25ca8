model:
  class_path: parts.Task
  init_args:
    backbone:
      class_path: parts.Backbone
      init_args:
        dim: 4
        scale: 1.0e-2  # culprit
