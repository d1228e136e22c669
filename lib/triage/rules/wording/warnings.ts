import { isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { homeSource } from '@/lib/evidence/model/describe-sources'
import { readSubject } from '@/lib/evidence/model/ids'
import { findIssuer, SOURCE_WORDS } from '@/lib/evidence/model/sources'
import type { TriageCase } from '../case'
import { assess } from '../verdict/assess'
import { explainConflict } from './conflicts'

export interface Warning {
  code: 'rejected' | 'reserved' | 'sample' | 'not-found' | 'no-intelligence' | 'malformed-id' | 'conflict'
  phrase: Phrase
}

export function conflictWarnings(triage: TriageCase): Warning[] {
  return assess(triage).conflicts.map((conflict) => ({ code: 'conflict', phrase: explainConflict(conflict) }))
}

/** A broken id beside a valid one may be a second flaw, which the triage does not cover. */
export function subjectWarnings(text: string): Warning[] {
  const written = malformedIn(text).map((each) => `“${each}”`)
  if (written.length === 0) return []
  const phrase = {
    en: `${written.join(', ')} could not be read in full as ${written.length === 1 ? 'an id' : 'ids'}. If another flaw is meant, this triage does not cover it: start one with its whole id.`,
    zh: `${written.join('、')}未能完整识别为漏洞编号。如其中另有漏洞，本次排查并未涵盖，请用完整编号另建排查。`,
  }
  return [{ code: 'malformed-id', phrase }]
}

function malformedIn(text: string): string[] {
  try {
    return readSubject(text).malformed
  } catch (error) {
    // Such a text fails its run, whose error already says why.
    if (isAppError(error)) return []
    throw error
  }
}

/** What an analyst should know about the intelligence before relying on it. */
export function intelligenceWarnings({ intelligence }: TriageCase): Warning[] {
  if (!intelligence) return []
  const { id, record, sources } = intelligence
  const warn = (code: Warning['code'], phrase: Phrase): Warning[] => [{ code, phrase }]
  if (record?.state === 'REJECTED') {
    const reason = record.rejectedReason ?? ''
    const { en, zh } =
      record.cites?.record.source === 'osv'
        ? { en: 'withdrawn', zh: '撤回' }
        : { en: 'rejected', zh: '撤销（REJECTED）' }
    return warn('rejected', {
      en: `${id} was ${en} by its publisher, so no finding rests on its record. ${reason && `Reason: ${reason}`}`.trim(),
      zh: `${id} 已被发布方${zh}，不能作为任何结论的依据。${reason && `撤销原因：${reason}`}`,
    })
  }
  if (record?.state === 'RESERVED') {
    return warn('reserved', {
      en: `${id} is reserved, and its details are not public yet. Type in what you know.`,
      zh: `${id} 已预留，详情尚未公开。请录入已掌握的情况。`,
    })
  }
  if (record?.origin === 'sample') {
    return warn('sample', {
      en: `This is built-in sample data for ${id}. Import the real record before you send a report.`,
      zh: `当前显示的是 ${id} 的内置示例数据。正式上报前请导入真实记录。`,
    })
  }
  if (record) return []
  const home = homeSource(id, sources)
  const name = SOURCE_WORDS[findIssuer(id) ?? 'cve'].name
  if (home?.status === 'not_found') {
    return warn('not-found', {
      en: `${id} was not found in the ${name.en} list. Check the id, or type in what you know.`,
      zh: `${name.zh} 库中未找到 ${id}。请核对编号，或录入已掌握的情况。`,
    })
  }
  return warn('no-intelligence', {
    en: `No source has a record of ${id} here. ${home?.detail?.en ?? ''} Type in what you know and go on.`.replace(
      '  ',
      ' ',
    ),
    zh: `暂无 ${id} 的情报。${home?.detail?.zh ?? ''}请录入已掌握的情况后继续。`,
  })
}
