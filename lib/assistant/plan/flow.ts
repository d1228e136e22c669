import type { JsonObject } from '@/lib/base/json'
import { inStretches, isLastArm, type Stretch, tasksIn } from '../planner/arms'
import { fold } from '../planner/fold'
import type { Plan, Task } from '../planner/model'
import { TRAILING_IF } from '../planner/words/conditions'
import { ONLY_STOPS } from '../planner/words/routes'
import { type Arms, askFor, askToFindOut, askWhether, onArm, type Said } from './ask-node'

const NAME_LENGTH = 60

/** An edge that has no target yet. */
interface Exit {
  from: string
  label?: string
}

/** By condition, the node that has its answer on every way to here. */
type Answers = Map<string, string>

/** The nodes and edges that do a plan's tasks. A condition is a question, and a branch with an arm for `unknown`. */
export class Flow {
  private readonly nodes: JsonObject[] = []
  private readonly edges: JsonObject[] = []
  private readonly numbers: Map<string, number>
  private branches = 0
  /** The ends of the arms that stop. */
  private readonly stopped: Exit[] = []
  /** Tasks that a tool does. What stood beside them is for the next person who is asked. */
  private unread: Task[] = []

  /** `toolsFor` gives the nodes that do a task, or `null` to have a person do it. */
  constructor(
    private readonly plan: Plan,
    private readonly toolsFor: (task: Task) => JsonObject[] | null,
  ) {
    this.numbers = new Map(plan.tasks.map(({ id }, index) => [id, index + 1]))
  }

  /** The nodes of `opening` come first, one after the other. */
  build(opening: JsonObject[]): { nodes: JsonObject[]; edges: JsonObject[] } {
    const start = this.add(
      { id: 'start', type: 'set', name: 'Start', nameI18n: { zh: '开始' }, values: {} },
      [],
    )
    const opened = opening.reduce((exits, node) => this.add(node, exits), start)
    const exits = this.follow(inStretches(this.plan.tasks), opened, new Map())
    exits.push(...this.stopped)
    if (exits.some(({ label }) => label))
      this.add({ id: 'end', type: 'set', name: 'End', nameI18n: { zh: '结束' }, values: {} }, exits)
    const edges = this.edges.filter(({ from }) => from !== 'start')
    const isNeeded = this.edges.length - edges.length > 1
    return isNeeded ? { nodes: this.nodes, edges: this.edges } : { nodes: this.nodes.slice(1), edges }
  }

  private add(node: JsonObject, entry: Exit[]): Exit[] {
    this.nodes.push(node)
    this.edges.push(...entry.map((exit) => ({ ...exit, to: node.id })))
    return [{ from: node.id as string }]
  }

  private follow(stretches: Stretch[], entry: Exit[], known: Answers): Exit[] {
    const answers = new Map(known)
    return stretches.reduce(
      (exits, stretch) =>
        Array.isArray(stretch) ? this.doTasks(stretch, exits, answers) : this.fork(stretch, exits, answers),
      entry,
    )
  }

  private doTasks(tasks: Task[], entry: Exit[], answers: Answers): Exit[] {
    const done = new Map<string, Exit[]>()
    for (const task of tasks) {
      const earlier = task.dependsOn.flatMap((id) => done.get(id) ?? [])
      const decided = this.plan.conditions?.find((condition) => condition.task === task.id)
      const condition = this.plan.conditions?.find(({ id }) => id === task.when?.at(-1)?.condition)
      const words = condition ? onArm(task.text, condition) : task.text
      const isBareStop =
        task.stops && !decided && !task.remarks && ONLY_STOPS.test(fold(words).replace(TRAILING_IF, ''))
      const tools = isBareStop ? [{ type: 'set', values: {} }] : this.toolsFor(task)
      if (tools) this.unread.push(task)
      const bodies: JsonObject[] = tools ?? [
        askFor(this.withUnread(task), decided && this.armsOf(decided.id)),
      ]
      const name = nameOf(words)
      const exits = bodies.flatMap((body, at) => {
        const id = `${task.type}_${this.numberOf(task)}${bodies.length > 1 ? `_${at + 1}` : ''}`
        const output = body.type === 'tool' && !body.output_key ? { output_key: id } : {}
        if (decided) answers.set(decided.id, id)
        return this.add({ id, name, ...body, ...output }, earlier.length > 0 ? earlier : entry)
      })
      done.set(task.id, exits)
    }
    const awaited = new Set(tasks.flatMap(({ dependsOn }) => dependsOn))
    return [...done].flatMap(([id, exits]) => (awaited.has(id) ? [] : exits))
  }

  private fork(stretch: Exclude<Stretch, Task[]>, entry: Exit[], answers: Answers): Exit[] {
    const arms = this.armsOf(stretch.condition)
    const number = ++this.branches
    const cautions = tasksIn([stretch]).reduce((a, b) =>
      this.numberOf(a) < this.numberOf(b) ? a : b,
    ).cautions
    let exits = entry
    if (!answers.has(stretch.condition)) {
      const name = nameOf(`${arms.condition.text}?`)
      const asking = askWhether(arms, this.withUnread({ cautions }))
      exits = this.add({ id: `decide_${number}`, name, ...asking }, entry)
      answers.set(stretch.condition, `decide_${number}`)
    }
    const from = `branch_${number}`
    const select_key = `${answers.get(stretch.condition)}.values.finding`
    this.add(
      { id: from, type: 'branch', name: 'By the answer', nameI18n: { zh: '按回答分支' }, select_key },
      exits,
    )
    const findOut = { id: `find_out_${number}`, name: 'Find out', nameI18n: { zh: '查明情况' } }
    const arm = (label: 'yes' | 'no'): Exit[] => {
      const ends = this.follow(stretch[label], [{ from, label }], answers)
      if (!isLastArm(stretch[label])) return ends
      this.stopped.push(...ends)
      return []
    }
    return [
      ...arm('yes'),
      ...arm('no'),
      ...this.add({ ...findOut, ...askToFindOut(arms, { cautions }) }, [{ from, label: 'unknown' }]),
    ]
  }

  private withUnread<Own extends Said>(own: Own): Own {
    const all: Said[] = [...this.unread.splice(0), own]
    const gathered = (kind: keyof Said): string[] => [...new Set(all.flatMap((each) => each[kind] ?? []))]
    return { ...own, cautions: gathered('cautions'), remarks: gathered('remarks') }
  }

  private numberOf({ id }: Task): number {
    return this.numbers.get(id) ?? 0
  }

  private armsOf(id: string): Arms {
    const { tasks, conditions } = this.plan
    const arm = (holds: boolean): Task[] =>
      tasks.filter(({ when }) => when?.some((each) => each.condition === id && each.holds === holds))
    return {
      condition: conditions?.find((each) => each.id === id) ?? { id, text: id },
      yes: arm(true),
      no: arm(false),
    }
  }
}

/** The question holds the whole text. */
function nameOf(text: string): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, ' ')]
  const name =
    characters.length > NAME_LENGTH
      ? `${characters.slice(0, NAME_LENGTH - 1).join('')}…`
      : characters.join('')
  return name.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())
}
