import { type Phrase, verbatim } from '@/lib/base/language'
import { runnableName } from '@/lib/engine/library/runnable'
import { definitionAt } from '@/lib/engine/library/workflows'
import { NO_ACCOUNT } from '@/lib/platform/accounts/try-limit'
import { db } from '@/lib/platform/db/client'
import { nameOf } from '@/lib/workflow/translations'

export interface Subject {
  id: string
  /** As it is called today. The id itself for what has no name, or is gone. */
  name: Phrase
  /** The path of its page. */
  href: string | null
}

interface Mention {
  action: string
  subjectId: string
}

const PAGE_OF_SETTING = new Map([
  ['letterhead', 'letterhead'],
  ['due-days', 'due'],
  ['detection-tools', 'detection'],
  ['network', 'network'],
  ['python', 'code'],
  ['retention', 'retention'],
  ['reminders', 'notifications'],
])

/** Looks up what the events are about, all at once, and returns the way to ask for each. */
export async function findSubjects(events: Mention[]): Promise<(event: Mention) => Subject> {
  const stored = new Map((await storedSubjects(events)).map((subject) => [subject.id, subject]))
  return ({ action, subjectId: id }) => {
    const [family = ''] = action.split('.')
    if (id === NO_ACCOUNT && (family === 'sign-in' || family === 'setup')) {
      return { id, name: { en: 'No account', zh: '无对应账号' }, href: null }
    }
    const page = settingsPage(family, id)
    if (page) return { id, name: verbatim(id), href: `/settings/${page}` }
    return stored.get(id) ?? { id, name: verbatim(id), href: null }
  }
}

function settingsPage(family: string, id: string): string | undefined {
  if (family === 'secret') return 'secrets'
  if (family === 'channel') return 'notifications'
  if (family === 'device') return 'detection'
  if (family === 'intel') return 'intelligence'
  return family === 'setting' || family === 'runs' ? PAGE_OF_SETTING.get(id) : undefined
}

async function storedSubjects(events: Mention[]): Promise<Subject[]> {
  const where = { id: { in: [...new Set(events.map(({ subjectId }) => subjectId))] } }
  const select = { id: true, name: true } as const
  const [runs, workflows, users, groups, inventories, notices, triggers, tokens, units] = await Promise.all([
    db().run.findMany({
      where: { ...where, purpose: { not: 'trial' } },
      select: { id: true, workflowId: true, revision: true, triage: { select: { vulnerabilityId: true } } },
    }),
    db().workflow.findMany({ where, select: { id: true, revision: true } }),
    db().user.findMany({ where, select }),
    db().group.findMany({ where, select }),
    db().inventory.findMany({ where, select }),
    db().notice.findMany({ where, select: { id: true, fileName: true } }),
    db().trigger.findMany({ where, select: { ...select, workflowId: true } }),
    db().apiToken.findMany({ where, select: { id: true, label: true } }),
    db().unit.findMany({ where, select }),
  ])
  const subjects: Subject[] = []
  const add = (id: string, name: string | Phrase, href: string | null): void => {
    subjects.push({ id, name: typeof name === 'string' ? verbatim(name) : name, href })
  }
  for (const { id, workflowId, revision, triage } of runs) {
    add(id, triage?.vulnerabilityId ?? (await runnableName(workflowId, revision)), `/runs/${id}`)
  }
  for (const { id, revision } of workflows)
    add(id, nameOf(await definitionAt(id, revision)), workflowPage(id))
  for (const { id, name } of users) add(id, name, `/settings/people#${id}`)
  for (const { id, name } of groups) add(id, name, `/settings/groups#${id}`)
  for (const { id, name } of inventories) add(id, name, `/inventories/${id}`)
  for (const { id, fileName } of notices)
    add(id, fileName ?? { en: 'Pasted notice', zh: '粘贴的通知' }, `/notices/${id}`)
  for (const { id, name, workflowId } of triggers) add(id, name, `${workflowPage(workflowId)}/triggers`)
  for (const { id, label } of tokens) add(id, label, null)
  for (const { id, name } of units) add(id, name, '/settings/units')
  return subjects
}

function workflowPage(id: string): string {
  return `/workflows/${encodeURIComponent(id)}`
}
