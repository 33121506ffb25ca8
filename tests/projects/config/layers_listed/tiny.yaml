backbone:
  - [1, Conv, [3, 8]]
  - [2, Conv, [8, 8]]
head:
  - [1, Conv, [8, 4, linear]]  # culprit
  - [1, nn.Flatten, []]
