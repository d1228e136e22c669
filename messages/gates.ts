export const gates = {
  gates: {
    title: ['Gates', '质量门禁'],
    outdated: [
      'The findings have changed since the report was checked. Its gates run again when an edition is submitted.',
      '报告检查之后排查情况已有变化，送审时将重新检查。',
    ],
    verdicts: {
      green: ['Passed', '通过'],
      red: ['Failed', '未通过'],
      fault: ['Could not run', '无法执行'],
      not_applicable: ['Not applicable', '不适用'],
      skipped: ['Skipped', '已跳过'],
    },
    checked: ['{checked, number} checked', '已检查 {checked, number} 项'],
    reason: ['The workflow’s reason: {reason}', '工作流给出的理由：{reason}'],
    more: ['{count, number} more', '另有 {count, number} 项'],
    edge: ['Taken when the gate is', '门禁结果为以下值时走此连线'],
    edges: {
      none: ['green (no label)', 'green（不标注）'],
      green: ['green: every item passed', 'green：全部通过'],
      red: ['red: an item failed, or there were none', 'red：有未通过项，或列表为空'],
      fault: ['fault: it could not run', 'fault：无法执行'],
      error: ['error: red or fault, with no edge of its own', 'error：red 或 fault 且没有对应连线'],
    },
    builtIn: ['Built-in gates', '内置门禁'],
    builtInHint: [
      'Those that apply to this kind of workflow. Skipping one needs a reason, which shows on each run and in the audit log.',
      '以上门禁适用于此类工作流。跳过须写明理由，理由会显示在每次运行和审计日志中。',
    ],
    why: ['Why this workflow skips it', '本工作流跳过此门禁的理由'],
  },
  health: {
    intro: [
      'Each check below is proved by running it. The command paicha doctor does the same.',
      '以下各项均通过实际运行加以验证，与 paicha doctor 命令相同。',
    ],
    run: ['Check again', '重新检查'],
    running: ['Running the checks…', '正在检查…'],
    green: ['Everything that is set up works.', '已配置的各项功能均正常。'],
    red: ['These checks failed:', '以下检查未通过：'],
    fault: ['These checks could not run:', '以下检查无法执行：'],
    groups: {
      system: ['System', '系统'],
      services: ['Outside services', '外部服务'],
      content: ['Workflows, rules and skills', '工作流、规则与技能'],
      gates: ['Gates', '门禁'],
    },
    build: ['Build', '构建信息'],
    version: ['Version', '版本'],
    commit: ['Commit', '提交'],
    tree: ['Source tree', '源码状态'],
    trees: {
      clean: ['Clean', '无未提交的改动'],
      dirty: ['Had uncommitted changes', '含未提交的改动'],
      unknown: ['Unknown', '未知'],
    },
  },
} as const
