import type { Phrase } from '@/lib/base/language'

export interface ToolSetup {
  name: string
  description: Phrase
  args: { key: string; required: boolean; type: string }[]
  /** Dotted paths inside the tool's result. */
  outputPaths?: string[]
  /** For those of the paths that hold one of a few values. */
  outputOptions?: Record<string, string[]>
}

export interface WorkflowSetup {
  id: string
  name: Phrase
  published: boolean
  /** The `id` in its published file, by which Flocks files call it. */
  fileId?: string
  /** What its published revision declares. */
  inputs?: { key: string; required: boolean }[]
}

/** What this installation offers to a workflow. Plain JSON, so that the browser can hold it. */
export interface Setup {
  tools: ToolSetup[]
  /** Each is `model` or `provider/model`. */
  models: string[]
  /** These two are left out where there is no database to ask, and are then not checked. */
  workflows?: WorkflowSetup[]
  secrets?: string[]
}

export function calledWorkflow({ workflows }: Setup, named: unknown): WorkflowSetup | undefined {
  return (
    workflows?.find(({ id }) => id === named) ??
    workflows?.find(({ fileId }) => fileId !== undefined && fileId === named)
  )
}
