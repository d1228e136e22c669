export const TASK_TYPES = [
  'explore',
  'analyze',
  'create',
  'modify',
  'validate',
  'execute',
  'document',
  'plan',
] as const
export type TaskType = (typeof TASK_TYPES)[number]

export interface Task {
  id: string
  type: TaskType
  text: string
  dependsOn: string[]
  /** The arms that it lies on, from the outermost in. While a condition is unknown, neither arm applies. */
  when?: { condition: string; holds: boolean }[]
  /** The procedure ends with the arm that this task lies on. */
  stops?: boolean
  /** Prohibitions and warnings, for whoever does it. */
  cautions?: string[]
  /** What else the text says beside it. */
  remarks?: string[]
}

/** What decides between two arms. */
export interface Condition {
  id: string
  text: string
  /** `text` is a step, and the condition is that it worked. */
  outcome?: boolean
  /** The task whose doer finds out. */
  task?: string
}

/** A jump to another step, what may be a stop, a step that the condition before it may reach, and a condition whose steps are unclear. */
export const DOUBT_KINDS = ['jump', 'stop', 'reach', 'unclear'] as const

/** Words that the plan may not follow, for the person who reviews it. */
export interface Doubt {
  kind: (typeof DOUBT_KINDS)[number]
  text: string
}

export interface Plan {
  /** In the order of doing: a task depends only on tasks listed before it. */
  tasks: Task[]
  /** What the text says besides its tasks. */
  notes: string[]
  conditions?: Condition[]
  doubts?: Doubt[]
}

export interface Span {
  start: number
  end: number
}

/** A verb gives its task's type, or is of a kind whose object decides. */
export type VerbKind =
  | TaskType
  | 'find'
  | 'gather'
  | 'check'
  | 'confirm'
  | 'decide'
  | 'make'
  | 'change'
  | 'add'
  | 'remove'
  | 'run'
  | 'send'

export interface Action {
  kind: 'action'
  verb: string
  verbKind: VerbKind
  /** The clause without its verb. */
  object: string
  /** The words that name the object itself, with the main noun last. */
  head: string
  /** Set on "before doing this" and "after doing this". */
  relation?: 'before' | 'after'
  /** The clause opens with its own condition, which no comma sets off. */
  conditional?: boolean
}

/**
 * What a clause is. A `condition` or a `setting` ("on each host") belongs to a task, an `aside` or a
 * `prohibition` to the notes, and a `fragment` to the clause that it was cut from.
 */
export type Reading = Action | { kind: 'condition' | 'setting' | 'aside' | 'prohibition' | 'fragment' }

export interface Context {
  /** The clause opens its sentence, or follows a word such as "then" or "please". */
  expected: boolean
  /** A word such as "then" or "please" announced a request. */
  asked: boolean
  /** `comma` is any punctuation but the Chinese list mark, which is `list`. */
  joint: 'start' | 'comma' | 'list' | 'word'
  previous: string
  /** The sentence's last words. */
  ending: string
}

export interface Grammar {
  /** A clause may start where a match ends. */
  cuts: RegExp
  read(clause: string, context: Context): Reading
}
