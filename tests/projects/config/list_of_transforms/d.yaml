data:
  transforms:
    - name: Crop
      params: {size: 3}
    - {name: gain, params: {db: 2}}  # culprit
loader: {num_workers: 1, batch_size: 2}
