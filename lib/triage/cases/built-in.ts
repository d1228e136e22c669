import type { Template } from '@/lib/engine/plugins/plugin'
import { readDefinition } from '@/lib/workflow/definition'
import vulnTriage from './vuln-triage.json'

export const VULN_TRIAGE = 'vuln-triage'

export const VULN_TRIAGE_WORKFLOW: Template = {
  id: VULN_TRIAGE,
  name: { en: 'Vulnerability triage', zh: '漏洞排查' },
  description: {
    en: 'The built-in triage as it was shipped, from an id to a report.',
    zh: '内置排查流程的原始版本，从漏洞编号到生成报告。',
  },
  definition: readDefinition(vulnTriage),
}
