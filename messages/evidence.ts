export const evidence = {
  comparison: {
    title: ['Asset match', '资产比对'],
    compared: [
      'Compared with {inventories}. Assets outside are not covered.',
      '已比对{inventories}，台账之外的资产不在其中。',
    ],
    noMatch: [
      'Nothing in the inventory matched. That rules nothing out, since an inventory may be incomplete.',
      '台账中没有匹配项。台账可能不全，不能据此判定不受影响。',
    ],
    openTable: ['Open the host table', '打开主机表'],
    more: ['{count, number} more', '另有 {count, number} 台'],
    waiting: [
      '{count, plural, one {# proposed change waits} other {# proposed changes wait}} for your review.',
      '{count, plural, other {# 项变更建议待确认}}。',
    ],
    compare: ['Compare with an inventory', '比对资产台账'],
    compareHint: [
      'Hosts found at risk are added at once. Those that look fixed are proposed for you to accept.',
      '比对出有风险的主机将直接加入；看似已修复的主机会列为建议，由您确认。',
    ],
    match: ['Compare', '比对'],
    upload: ['Upload an inventory', '上传台账'],
    newer: ['Newer', '较新'],
    newerHint: [
      'There is a newer inventory. Compare with it to see which hosts are now fixed.',
      '已有更新的资产台账，比对后可查看哪些主机已修复。',
    ],
    proposals: ['Proposed changes', '变更建议'],
    kinds: {
      regressed: [
        'Recorded as fixed, but on an affected version: the inventory is right ({count, number})',
        '已记为修复，但仍是受影响版本：以台账为准（{count, number}）',
      ],
      fixed: [
        'Now on a safe version: mark fixed ({count, number})',
        '已升级到安全版本：改为已修复（{count, number}）',
      ],
      cleared: [
        'Outside the affected range: mark not affected ({count, number})',
        '不在影响范围内：改为不受影响（{count, number}）',
      ],
      gone: [
        'The product is no longer listed: mark fixed if it was removed ({count, number})',
        '台账中已无该产品：确已卸载的可改为已修复（{count, number}）',
      ],
    },
    accept: [
      'Accept {count, plural, one {# change} other {# changes}}',
      '采纳 {count, plural, other {# 项变更}}',
    ],
    fixStands: ['Why the unticked hosts are fixed all the same', '未勾选的主机确已修复的理由'],
    fixStandsHint: ['Without a reason they stay affected.', '不填理由则仍按受影响计。'],
    decline: ['Decline all', '全部不采纳'],
    exportSheet: ['Export for owners', '导出给负责人'],
    importSheet: ['Import their updates', '导入反馈'],
    sheet: {
      title: ['What {file} would change', '{file} 将带来的修改'],
      counts: [
        'Rows to update: {updated, number}. To add: {added, number}. Unchanged: {unchanged, number}. Nothing is saved yet.',
        '将更新 {updated, number} 行，新增 {added, number} 行，{unchanged, number} 行不变。目前尚未保存。',
      ],
      leftOut: [
        '{count, plural, one {# row is} other {# rows are}} left out',
        '{count, plural, other {# 行不予采用}}',
      ],
      column: ['Column', '列'],
      from: ['From', '原值'],
      to: ['To', '新值'],
      added: ['New', '新增'],
      confirm: ['Import {count, plural, one {# row} other {# rows}}', '导入 {count, plural, other {# 行}}'],
      again: ['Preview again', '重新预览'],
    },
    sheetTaken: [
      'Rows updated: {updated, number}. Added: {added, number}. Unchanged: {unchanged, number}. Not taken: {problems, number}.',
      '更新 {updated, number} 行，新增 {added, number} 行，未变 {unchanged, number} 行，未采用 {problems, number} 行。',
    ],
  },
  watch: {
    title: ['News', '新情况'],
    triages: ['Needs a look', '有新情况'],
    offers: ['Flaws that match your assets', '与资产匹配的漏洞'],
    order: [
      'The most pressing first: by known exploitation, exposure, criticality, severity and how certain the match is.',
      '按紧迫程度排序，依次看是否已遭利用、是否暴露于互联网、资产重要性、漏洞严重程度和匹配的确定程度。',
    ],
    none: ['Nothing is flagged here.', '暂无提醒。'],
    matchAgain: ['Check again', '重新比对'],
    reopen: ['Reopen', '重新排查'],
    start: ['Start a triage', '发起排查'],
    dismiss: ['Dismiss', '忽略'],
    openEarlier: ['Open that one', '查看上次排查'],
    showAll: ['Show all {count, number}', '显示全部 {count, number} 条'],
    earlier: [
      'This takes up an earlier triage again, with its hosts.',
      '本次为重新排查，沿用了上次的主机表。',
    ],
  },
  due: {
    intro: [
      'Days to fix a host, by its risk level, counted from the start of the triage. Leave one empty for no due date.',
      '按主机风险等级设定整改天数，自排查发起之日起算。留空则不设时限。',
    ],
    high: ['High risk (days)', '高风险（天）'],
    medium: ['Medium risk (days)', '中风险（天）'],
    low: ['Low risk (days)', '低风险（天）'],
  },
} as const
