import { isAppError } from '@/lib/base/errors'
import { readSubject } from '@/lib/evidence/model/ids'
import { fold } from '../planner/fold'
import type { Task, TaskType } from '../planner/model'
import { cue } from '../planner/words/lists'

export type Job = 'look_up' | 'match' | 'verdict' | 'report'

const ID = /(?:cve|xve|cnn?vd)-\d+-\d+|ghsa(?:-\w{4}){3}/g
const SMALL_WORDS = cue(
  'the an? our its it this that all any for of on in about and to against with by is are vulnerability flaw',
  '一下 一份 的 该 这个 此 本次 漏洞 和 与 及 对 把 出来 취약점 에_대한 [을를의와과이가에] 좀 [하해한][가-힣]* 주[가-힣]+ 줘 다음 뒤 후',
  'g',
)

/** A tool fits when a task has each of its parts and says nothing else, such as a condition or another place to look. */
const JOBS: Record<Job, { types: TaskType[]; parts: RegExp[]; extras: RegExp }> = {
  look_up: {
    types: ['explore'],
    parts: [
      cue(
        'look lookup fetch get pull retrieve check query search find read gather collect',
        '查[询找看阅]? 获取 检索 搜索 收集 了解 조회 검색 확인 수집 찾아[가-힣]*',
        'g',
      ),
    ],
    extras: cue(
      'up details information info intelligence intel record description cvss epss kev nvd scores?',
      '详情 详细 信息 情报 资料 评分 相关 정보 상세',
      'g',
    ),
  },
  match: {
    types: ['explore', 'analyze'],
    parts: [
      cue(
        'match compare cross-check check find identify list search',
        '比对 对比 匹配 排查 查[找询出]? 找出 列出 识别 대조 비교 식별 조회 찾[가-힣]+',
        'g',
      ),
      cue(
        'inventory inventories (?:affected|vulnerable)_(?:assets|hosts|servers|systems) (?:assets|hosts|servers|systems)_(?:are_)?affected',
        '台账 资产清单 受_?影响的?(?:资产|主机|服务器|系统) 자산_(?:목록|대장) 영향_?받는_(?:자산|서버)',
        'g',
      ),
    ],
    extras: cue('assets? which affected versions?', '资产 哪些 版本', 'g'),
  },
  verdict: {
    types: ['analyze'],
    parts: [
      cue('assess rate evaluate determine decide', '研判 评估 判定 确定 평가 판정', 'g'),
      cue('risk verdict', '风险 结论 위험도?', 'g'),
    ],
    extras: cue('overall level', '整体 总体 等级', 'g'),
  },
  report: {
    types: ['document'],
    parts: [
      cue('write produce generate prepare create draft', '生成 撰写 编写 写 出具 输出 形成 작성 생성', 'g'),
      cue('report', '报告 보고서', 'g'),
    ],
    extras: cue('up triage final', '排查 最终', 'g'),
  },
}

/** The well-formed vulnerability ids in a text. */
export function idsIn(text: string): string[] {
  try {
    return readSubject(text).ids
  } catch (error) {
    if (isAppError(error)) return []
    throw error
  }
}

export function jobOf({ type, text }: Task): Job | null {
  const folded = fold(text)
  // Quotes and brackets are hidden, and may say anything.
  if (folded.includes('_')) return null
  const said = folded.replace(ID, '')
  for (const [job, { types, parts, extras }] of Object.entries(JOBS)) {
    if (!types.includes(type) || !parts.every((part) => said.search(part) >= 0)) continue
    const rest = [...parts.toReversed(), extras, SMALL_WORDS].reduce(
      (left, known) => left.replace(known, ' '),
      said,
    )
    if (!/[\p{L}\p{N}]/u.test(rest)) return job as Job
  }
  return null
}
