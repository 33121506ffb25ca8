gamma: 0.99
net: {width: 3, normalize: true}  # culprit
