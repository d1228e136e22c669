export const logs = {
  logs: {
    title: ['Search logs', '检索日志'],
    choose: ['Choose logs', '选择日志'],
    drop: [
      'Or drop them here: nginx, Apache or IIS access logs, eve.json, or a WAF’s export. Zip and gzip work too. Only the hits are kept.',
      '或拖放到此处：nginx、Apache、IIS 访问日志，eve.json，或 WAF 告警导出文件，可用 zip、gzip 压缩。仅保留命中的记录。',
    ],
    remove: ['Remove {name}', '移除 {name}'],
    hosts: ['Which hosts do these logs cover?', '这些日志涵盖哪些主机？'],
    hostsHint: [
      'Hosts that the lines name count by themselves. Most access logs name none.',
      '日志中写明的主机会自动计入；多数访问日志不含主机信息。',
    ],
    typeHosts: ['Names or addresses, one a line.', '填写主机名或地址，每行一台。'],
    filter: ['Find a host', '查找主机'],
    tickAll: ['Tick all {count, number}', '勾选全部 {count, number} 台'],
    tickNone: ['Clear', '清空'],
    ticked: ['{ticked, number} of {count, number} ticked', '已选 {ticked, number} 台，共 {count, number} 台'],
    patterns: ['Also look for', '另需检索的内容'],
    patternsHint: [
      'Plain text, one a line. The flaw’s ids, names, indicators and Sigma rules are always searched for.',
      '按原文匹配，每行一条。漏洞编号、名称、攻击特征和 Sigma 规则会一并检索。',
    ],
    search: ['Search', '开始检索'],
    searching: ['Searching {name}…', '正在检索 {name}…'],
    searched: [
      '{name}: {total, plural, =0 {no hits} one {# hit} other {# hits}} in {lines, plural, one {# line} other {# lines}}.',
      '{name}：共 {lines, number} 行，{total, plural, =0 {未命中} other {命中 # 条}}。',
    ],
    noHosts: [
      'It covers no known host, so it rules none out. Choose the file again, and say whose it is.',
      '未能确定其涵盖的主机，因此不能用于排除任何主机。请重新选择文件并指明主机。',
    ],
  },
} as const
