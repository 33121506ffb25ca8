# Save as .github/workflows/pickleproof.yml. For OWNER and REVISION, put the account that hosts
# your copy of pickleproof and a commit or tag of it.
name: pickleproof

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  pickleproof:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
      actions: read # the upload needs this in a private repository
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: OWNER/pickleproof@REVISION
