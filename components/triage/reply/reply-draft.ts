import { hostsFieldView } from '@/components/triage/hosts/hosts-field'
import { findProposal } from '@/components/triage/searches/search-draft'
import { UNREACHABLE } from '@/components/ui/outcome'
import { type Draft, type DraftValue, isNeeded, shownFields } from '@/components/workflow/question/draft'
import type { ReplyFlaw, ReplyQuestion } from '@/lib/triage/notices/unit-reply'
import type { Host } from '@/lib/triage/rules/case'
import { offerAnswer } from '@/lib/triage/rules/hosts/offers'
import type { Form, FormField } from '@/lib/workflow/form'

/** What has been typed, by question. */
export type Drafts = Partial<Record<string, Draft>>

export function findingField({ fields }: Form): FormField {
  return fields.find(({ type }) => type === 'finding') as FormField
}

export function isOnAssets({ form }: ReplyQuestion): boolean {
  return form.topic === 'asset'
}

export function listAtRisk({ hosts }: ReplyFlaw): Host[] {
  return hosts.filter(({ status }) => status !== 'not_affected')
}

/** What the searches or the inventory show, until the person says otherwise. "Unknown" is never sent for them. */
export function offerDraft(flaw: ReplyFlaw, { form }: ReplyQuestion): Draft | null {
  const { finding = 'unknown', hosts = [] } = findProposal(flaw.searches, form) ?? {}
  const shown = form.topic && form.topic !== 'report' && offerAnswer(form.topic, flaw.hosts)
  const found = finding !== 'unknown' && {
    finding,
    hosts: flaw.hosts.filter(({ host }) => hosts.includes(host)),
  }
  const offer = finding === 'yes' ? found : shown || found
  return offer ? { [findingField(form).key]: offer.finding, ...tick(flaw, form, offer.hosts) } : null
}

function tick(flaw: ReplyFlaw, form: Form, hosts: Host[]): Draft {
  const field = form.fields.find(({ type }) => type === 'hosts')
  const { toDraft } = hostsFieldView(flaw.hosts, async () => UNREACHABLE)
  return field
    ? {
        [field.key]: toDraft(
          hosts.map(({ host }) => ({ host })),
          form,
        ),
      }
    : {}
}

export function readDraft(drafts: Drafts, flaw: ReplyFlaw, question: ReplyQuestion): Draft {
  return drafts[question.id] ?? offerDraft(flaw, question) ?? {}
}

export function readFinding(
  drafts: Drafts,
  flaw: ReplyFlaw,
  question: ReplyQuestion,
): DraftValue | undefined {
  return readDraft(drafts, flaw, question)[findingField(question.form).key]
}

/** The other questions are about affected hosts, so they wait for the one on assets, and go after a "no". */
export function listShown(drafts: Drafts, flaw: ReplyFlaw): ReplyQuestion[] {
  const assets = flaw.open.filter(isOnAssets)
  const goesOn =
    assets.length === 0 ||
    assets.some((each) => ![undefined, 'no'].includes(readFinding(drafts, flaw, each) as string))
  return goesOn ? [...assets, ...flaw.open.filter((each) => !isOnAssets(each))] : assets
}

/** The draft after one field has changed. A choice brings along what would only be ticked or typed again. */
export function changeDraft(
  drafts: Drafts,
  flaws: ReplyFlaw[],
  flaw: ReplyFlaw,
  question: ReplyQuestion,
  field: FormField,
  value: DraftValue | undefined,
): Draft {
  const { form, nodeId } = question
  const before = readDraft(drafts, flaw, question)
  const draft = { ...before, [field.key]: value }
  const finding = draft[findingField(form).key]
  if (field !== findingField(form) && field.key !== 'mitigated') return draft
  const offer = offerDraft(flaw, question)
  const coversAll =
    form.topic === 'remediation' && (finding === 'yes' || (finding === 'no' && draft.mitigated === true))
  const ticked =
    offer?.[findingField(form).key] === finding ? offer : tick(flaw, form, coversAll ? listAtRisk(flaw) : [])
  // The ticks meant the earlier choice. What was pasted stays.
  for (const { key } of form.fields.filter(({ type }) => type === 'hosts'))
    if (ticked?.[key])
      draft[key] = { ...(ticked[key] as object), text: (before[key] as { text?: string })?.text ?? '' }
  const alike = flaws.flatMap(({ open }) => open).filter((each) => each.nodeId === nodeId)
  const checked = form.fields.find(({ key }) => key === 'checked')
  if (checked && isNeeded(checked, draft) && !findProposal(flaw.searches, form)?.checked)
    draft.checked ||= alike.map(({ id }) => drafts[id]?.checked).find(Boolean)
  return draft
}

/** The fields beside the finding: those that this answer is likely to need, and the rest. */
export function sortFields(
  flaw: ReplyFlaw,
  form: Form,
  draft: Draft,
): { main: FormField[]; more: FormField[] } {
  const finding = findingField(form)
  const isMain = (field: FormField): boolean => {
    if (field.type === 'hosts') return draft[finding.key] === 'yes' || draft.mitigated === true
    if (field.key === 'justification') return listAtRisk(flaw).length > 0 || isNeeded(field, draft)
    if (field.key === 'checked' && findProposal(flaw.searches, form)?.checked) return true
    return field.showWhen !== null || isNeeded(field, draft)
  }
  const rest = shownFields(form, draft).filter((field) => field !== finding)
  return { main: rest.filter(isMain), more: rest.filter((field) => !isMain(field)) }
}
