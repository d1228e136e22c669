export const searches = {
  searches: {
    title: ['Searches', '检索结果'],
    scope: ['{name}, {reach}: ', '{name}，{reach}：'],
    name: ['{name}: ', '{name}：'],
    states: {
      succeeded: ['Marked successful', '有成功标记'],
      hits: ['Hits', '有命中'],
      clean: ['No hit', '无命中'],
      unknown: ['Inconclusive', '无法判断'],
    },
    proposed: {
      yes: [
        'The searches suggest “yes”. It counts once you submit it.',
        '检索结果建议答“是”，提交后才生效。',
      ],
      no: [
        'The searches cover every host and day, and suggest “no”. It counts once you submit it.',
        '检索已覆盖全部主机和日期，建议答“否”，提交后才生效。',
      ],
      unknown: ['The searches do not support “no”: {doubts}.', '检索结果不足以支持答“否”：{doubts}。'],
    },
    onAssets: [
      'A “no” here skips the questions on attacks and exposure, so it has to account for these.',
      '此处答“否”将不再核查攻击和暴露情况，因此须对以下记录作出说明。',
    ],
    whyNo: ['Why the hits on {name} do not count', '不采信“{name}”命中记录的理由'],
    rows: ['Rows and query', '命中记录及检索条件'],
    query: ['Query', '检索条件'],
    firstRows: [
      'The first {shown, number} of {total, number}.',
      '共 {total, number} 条，显示前 {shown, number} 条。',
    ],
    download: ['Download {count, plural, one {the row} other {# rows}}', '下载 {count} 条记录'],
    noSuccess: [
      'A status such as 200 does not show that an attempt succeeded.',
      '200 等状态码不能说明攻击已经得手。',
    ],
    by: ['by {author}', '作者：{author}'],
    sought: ['Searched for', '检索内容'],
    notRun: ['Not run', '未能检索'],
    hosts: ['Hosts', '覆盖主机'],
    file: ['File', '文件'],
    lines: ['{count, plural, one {# line} other {# lines}}', '{count} 行'],
    at: ['Searched', '检索时间'],
    timeline: ['Hits by day, {from} to {to}', '{from} 至 {to} 的每日命中数'],
    peak: ['at most {count, number}', '最高 {count, number} 次'],
    uncovered: ['not covered', '未覆盖'],
    askDevices: ['Search {names} again', '重新检索 {names}'],
    askingDevices: ['Searching {names}… You can answer meanwhile.', '正在检索 {names}…可先行作答。'],
    withdraw: ['Withdraw', '撤回'],
    withdrawTitle: ['Withdraw the search of {name}', '撤回对 {name} 的检索'],
    withdrawEffect: [
      'For the wrong file or pattern. It no longer counts, and later reports leave it out.',
      '用于文件或特征有误的情形。撤回后不再计入，此后的报告也不再引用。',
    ],
    reason: ['Why its hits do not count', '不采用这些命中记录的理由'],
  },
} as const
