title: x
theme: y
net: {normalize: true}
