"""The sizes of the smallest spotter."""

mel_bands = 8
channels = 16
keywords = 4
