# A .pre-commit-config.yaml that compiles nothing. For WHEELS, put the address of a release, as in
# https://github.com/OWNER/pickleproof/releases/download/vVERSION, or a folder, as in
# file:///shared/wheels. pip takes the line that fits each member's machine.
repos:
  - repo: local
    hooks:
      - id: pickleproof
        name: pickleproof
        entry: pickleproof check --force-exclude
        language: python
        types_or: [python, jupyter]
        require_serial: true
        additional_dependencies:
          - pickleproof @ WHEELS/pickleproof-VERSION-py3-none-manylinux_2_17_x86_64.manylinux2014_x86_64.whl ;
            sys_platform == 'linux' and platform_machine == 'x86_64'
          - pickleproof @ WHEELS/pickleproof-VERSION-py3-none-manylinux_2_17_aarch64.manylinux2014_aarch64.whl ;
            sys_platform == 'linux' and platform_machine == 'aarch64'
          - pickleproof @ WHEELS/pickleproof-VERSION-py3-none-macosx_11_0_arm64.whl ;
            sys_platform == 'darwin' and platform_machine == 'arm64'
          - pickleproof @ WHEELS/pickleproof-VERSION-py3-none-macosx_11_0_x86_64.whl ;
            sys_platform == 'darwin' and platform_machine == 'x86_64'
          - pickleproof @ WHEELS/pickleproof-VERSION-py3-none-win_amd64.whl ;
            sys_platform == 'win32'
