import type { Finding } from '@/lib/base/finding'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import { snapshotTriage, type WordedSnapshot } from '@/lib/report/compose/snapshot'
import type { Block, ReportModel } from '@/lib/report/document/model'
import { type FindingQuestion, NO_NOTICE, type Topic } from '@/lib/triage/rules/case'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'
import type { ReportSubject } from './report-text'

export const SAMPLE_TIME = '2026-04-23T02:00:00Z'

function question(topic: Topic, finding: Finding | null): FindingQuestion {
  const blank = { notes: null, checked: '访问日志', mitigated: false, justification: null, hosts: [] }
  const answer = finding && { ...blank, finding, by: '示例分析员', at: SAMPLE_TIME }
  return { nodeId: `ask_${topic}`, topic, subject: { en: topic, zh: topic }, skipped: false, answer }
}

/** An invented, sound report: affected, not fixed, with one question open. `change` rewrites its text. */
export function sampleReport(change = (text: string): string => text): ReportSubject & WordedSnapshot {
  const heading = (text: string): Block => ({ kind: 'heading', text })
  const paragraph = (text: string, lead?: string): Block => ({
    kind: 'paragraph',
    spans: [
      ...(lead ? [{ style: 'lead' as const, text: lead }] : []),
      { style: 'plain', text: change(text) },
    ],
  })
  const confirmed = (text: string): string => `经分析人员于2026年4月23日核查，${text}。`
  const model: ReportModel = {
    language: 'zh',
    fonts: BLANK_LETTERHEAD.fonts,
    mark: '示例单位文件',
    number: '示例〔2026〕1号',
    signer: { label: '签发人：', text: '示例签发人' },
    title: '示例单位关于示例漏洞排查情况的报告',
    recipient: '示例上级单位：',
    body: [
      paragraph('截至2026年4月23日，确认有资产受影响，风险等级为高。分析人员意见：仍有主机待升级。'),
      heading('一、报告完整性提示'),
      paragraph('以下1项尚未核实：相关主机是否已被入侵。'),
      heading('二、漏洞基本情况'),
      paragraph('通知将该漏洞定为高危级别。通知指出该漏洞已遭在野利用。'),
      heading('三、排查结果'),
      paragraph(confirmed('确有资产运行过受影响版本'), '（一）资产情况。'),
      paragraph(confirmed('相关主机未曾对外暴露'), '（二）暴露情况。'),
      paragraph(confirmed('在所查范围内未发现攻击痕迹'), '（三）攻击痕迹。'),
      paragraph('是否已被入侵尚未核实。', '（四）入侵情况。'),
      paragraph('漏洞已遭在野利用，据此风险等级为高。', '（五）风险研判。'),
      heading('四、处置整改情况'),
      paragraph(confirmed('受影响主机尚未全部修复')),
    ],
    attachmentNote: null,
    signature: { name: '示例单位', sealed: true },
    date: '2026年4月23日',
    remark: '（联系人：示例联系人）',
    attachments: [],
    imprint: { copies: null, printedBy: '示例单位办公室', printedOn: '2026年4月23日印发' },
  }
  return {
    model,
    ...snapshotTriage({
      id: 'LOCAL-2026-0001',
      startedAt: SAMPLE_TIME,
      notice: { ...NO_NOTICE, rating: 'high', exploited: true },
      intelligence: null,
      facts: NO_FACTS,
      hosts: [],
      report: null,
      questions: [
        question('asset', 'yes'),
        question('exposure', 'no'),
        question('traces', 'no'),
        question('compromise', null),
        question('remediation', 'no'),
      ],
    }),
  }
}
