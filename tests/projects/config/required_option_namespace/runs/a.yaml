gamma: 0.9
net: {width: 3, normalize: false}
