export const sandbox = {
  sandbox: {
    intro: [
      'Code nodes run in a sandbox, away from the server’s files, environment and network. JavaScript is built in and needs no set-up; Python uses an interpreter on the server.',
      '代码节点在沙箱中运行，无法访问服务器的文件、环境变量和网络。JavaScript 为内置功能，无需配置；Python 使用服务器上的解释器。',
    ],
    confined: ['Python nodes run in the sandbox.', 'Python 节点在沙箱中运行。'],
    notConfined: [
      'Python nodes run without a sandbox. Every editor can act as the server.',
      'Python 节点在沙箱外运行，任何编辑者都能以服务器的身份执行操作。',
    ],
    unavailable: ['Python nodes cannot run.', 'Python 节点无法运行。'],
    version: ['Version', '版本'],
    program: ['Program', '程序'],
    check: ['Check again', '重新检测'],
    checkedHere: [
      'Checked on the web server. A worker on another machine needs the same set-up.',
      '以上为 Web 服务器的检测结果。其他机器上的工作进程需要相同的配置。',
    ],
    interpreter: ['Interpreter', '解释器'],
    interpreterHint: [
      'Leave it empty for the python3 on PATH. For extra packages, install them in a virtual environment and give the full path of its python, such as /opt/venv/bin/python.',
      '留空则使用 PATH 中的 python3。如需第三方包，请将其安装到虚拟环境中，并填写该环境中 python 的完整路径，如 /opt/venv/bin/python。',
    ],
    memory: ['Memory for each step (MB)', '每个步骤的内存（MB）'],
    memoryHint: ['A step that needs more fails.', '超出时该步骤失败。'],
    folder: ['Folder for each workflow (MB)', '每个工作流的目录容量（MB）'],
    folderHint: ['Files written there stay between runs.', '写入其中的文件在多次运行之间保留。'],
    unconfined: ['Run Python without a sandbox', '在沙箱外运行 Python'],
    unconfinedHint: [
      'Code can then use the network and read all that the server can, including the database and secrets. Choose this only if you would give every editor a shell on the server.',
      '启用后，代码可以访问网络，并读取服务器能读取的一切，包括数据库和密钥。仅当所有编辑者都可被授予服务器登录权限时才应启用。',
    ],
  },
} as const
