# Add to .gitlab-ci.yml. Set the CI/CD variable PICKLEPROOF_SOURCE to what pip should install:
# the address of a wheel, or git+URL@REVISION for your copy of pickleproof.
pickleproof:
  image: python:3.13
  script:
    - pip install "$PICKLEPROOF_SOURCE"
    - pickleproof check --output-format gitlab -o gl-code-quality.json --exit-zero
    # Once more for the job's log and its status.
    - pickleproof check
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality.json
