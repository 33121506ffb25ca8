import lib.models.pose
