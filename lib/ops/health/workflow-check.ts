import type { Phrase } from '@/lib/base/language'
import { nameOf } from '@/lib/engine/library/card'
import { definitionAt } from '@/lib/engine/library/workflows'
import { currentSetup } from '@/lib/engine/tools/setup'
import { db } from '@/lib/platform/db/client'
import { openSecrets } from '@/lib/platform/secrets/secrets'
import { secretsOf } from '@/lib/workflow/analysis/node-values'
import type { Definition } from '@/lib/workflow/definition'
import { causeOf } from '@/lib/workflow/gate-result'
import type { Setup } from '@/lib/workflow/validate/setup'
import { validate } from '@/lib/workflow/validate/validate'
import type { Check } from './check'

export async function publishedWorkflows(): Promise<{ id: string; load(): Promise<Definition> }[]> {
  const rows = await db().workflow.findMany({
    where: { archived: false },
    select: { id: true, publishedRevision: true },
    orderBy: { id: 'asc' },
  })
  return rows.flatMap(({ id, publishedRevision }) =>
    publishedRevision === null ? [] : { id, load: () => definitionAt(id, publishedRevision) },
  )
}

export const WORKFLOWS_CHECK: Check = {
  id: 'workflows',
  title: {
    en: 'Published workflows find their tools, models, secrets and sub-workflows',
    zh: '已发布工作流所用的工具、模型、密钥和子工作流均存在',
  },
  group: 'content',
  needsDatabase: true,
  async prove() {
    const [workflows, setup] = await Promise.all([publishedWorkflows(), currentSetup()])
    if (workflows.length === 0) return { absent: { en: 'None is published.', zh: '没有已发布的工作流。' } }
    const [failures, faults]: [Phrase[], Phrase[]] = [[], []]
    for (const { id, load } of workflows) {
      try {
        const definition = await load()
        const name = nameOf(definition)
        for (const { en, zh } of await unresolvedIn(definition, setup))
          failures.push({ en: `${name.en} (${id}): ${en}`, zh: `${name.zh}（${id}）：${zh}` })
      } catch (error) {
        const { en, zh } = causeOf(error)
        faults.push({ en: `${id}: ${en}`, zh: `${id}：${zh}` })
      }
    }
    return { checked: workflows.length - faults.length, failures, faults }
  },
}

async function unresolvedIn(definition: Definition, setup: Setup): Promise<Phrase[]> {
  const problems = validate(definition, setup).filter(
    ({ severity, code }) => severity === 'error' || code.endsWith('-not-set-up'),
  )
  // A secret that is listed may still not open, once the installation's key has changed.
  const named = new Set(definition.nodes.flatMap(secretsOf).map(({ name }) => name))
  const stored = [...named].filter((name) => setup.secrets?.includes(name))
  const sealed = await Promise.all(stored.map((name) => whyNot(openSecrets([name]))))
  return [...problems.map(({ messageI18n }) => messageI18n), ...sealed.flat()]
}

function whyNot(attempt: Promise<unknown>): Promise<Phrase[]> {
  return attempt.then(
    () => [],
    (error: unknown) => [causeOf(error)],
  )
}
