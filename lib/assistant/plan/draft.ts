import type { JsonObject } from '@/lib/base/json'
import { FORMAT_VERSION } from '@/lib/workflow/definition'
import type { Plan, Task } from '../planner/model'
import { askToRead } from './ask-node'
import { Flow } from './flow'
import { idsIn, type Job, jobOf } from './known-tools'

const NOTE = { width: 280, lineHeight: 20, lineLength: 36, margin: 48, tallest: 800 }

const tool = (name: string, rest: JsonObject): JsonObject => ({ type: 'tool', tool_name: name, ...rest })

/** A workflow file with a node for each task. `inventoryIds` are what a matching step compares. */
export function draftOf(plan: Plan, inventoryIds: string[]): JsonObject {
  const { tasks, notes } = plan
  const ids = idsIn([...tasks.map(({ text }) => text), ...notes].join('\n'))
  const subject = ids.length === 1 ? ids[0] : undefined
  const jobs = chooseJobs(plan, subject !== undefined && inventoryIds.length > 0)
  const opens = subject !== undefined && [...jobs.values()].includes('match')
  const flow = new Flow(plan, (task) => {
    const job = jobs.get(task.id)
    return job ? bodiesOf(task, job, inventoryIds) : null
  })
  const [first] = tasks
  const opening = [
    ...(first?.cautions && jobs.size === tasks.length && !plan.conditions
      ? [
          {
            id: 'cautions',
            name: 'Cautions',
            nameI18n: { zh: '注意事项' },
            ...askToRead({ cautions: first.cautions }),
          },
        ]
      : []),
    ...(opens ? openTriage(subject) : []),
  ]
  const { nodes, edges } = flow.build(opening)
  if (notes.length > 0) nodes.push(noteOf(notes))
  return {
    formatVersion: FORMAT_VERSION,
    name: 'From a procedure',
    nameI18n: { zh: '由规程生成' },
    start: nodes[0]?.id,
    nodes,
    edges,
  }
}

/** A verdict needs the matching before it, and a report the verdict. Otherwise a person does the task. */
function chooseJobs({ tasks, conditions = [] }: Plan, canMatch: boolean): Map<string, Job> {
  const deciding = new Set(conditions.map(({ task }) => task))
  const jobs = new Map<string, Job>()
  const doneBy = new Map<string, Set<Job>>()
  for (const task of tasks) {
    const done = new Set(task.dependsOn.flatMap((id) => [...(doneBy.get(id) ?? [])]))
    const job = deciding.has(task.id) ? null : jobOf(task)
    const ready = {
      look_up: idsIn(task.text).length > 0,
      match: canMatch,
      verdict: done.has('match'),
      report: done.has('verdict'),
    }
    if (job && ready[job]) {
      jobs.set(task.id, job)
      done.add(job)
    }
    doneBy.set(task.id, done)
  }
  return jobs
}

function bodiesOf(task: Task, job: Job, inventoryIds: string[]): JsonObject[] {
  switch (job) {
    case 'look_up':
      return idsIn(task.text).map((id, _, all) =>
        tool('intel.look_up', { args: { vulnerability_id: id }, ...(all.length > 1 && { name: id }) }),
      )
    case 'match':
      return [tool('triage.match_assets', { args: { inventoryIds } })]
    case 'verdict':
      return [tool('triage.verdict', { output_key: 'verdict' })]
    case 'report':
      return [{ type: 'report', language: /\p{Script=Han}/u.test(task.text) ? 'zh' : 'en' }]
  }
}

function openTriage(id: string): JsonObject[] {
  return [
    {
      id: 'open_triage',
      name: 'Open the triage',
      nameI18n: { zh: '建立排查' },
      ...tool('triage.open', { args: { text: id }, output_key: 'triage' }),
    },
    {
      id: 'look_up_triage',
      name: 'Keep its intelligence',
      nameI18n: { zh: '留存漏洞情报' },
      ...tool('triage.look_up', { output_key: 'intelligence' }),
    },
  ]
}

function noteOf(notes: string[]): JsonObject {
  const lines = notes.reduce(
    (sum, note) => sum + Math.ceil(note.replace(/[\u2e80-\uffff]/g, '..').length / NOTE.lineLength),
    0,
  )
  const height = Math.min(NOTE.tallest, NOTE.margin + lines * NOTE.lineHeight)
  return {
    id: 'notes',
    type: 'note',
    text: notes.map((note) => `• ${note}`).join('\n'),
    width: NOTE.width,
    height,
  }
}
