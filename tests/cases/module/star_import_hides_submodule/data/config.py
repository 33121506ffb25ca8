coco = {"size": 300}
