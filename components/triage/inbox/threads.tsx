'use client'

import { createContext, type ReactNode, use } from 'react'
import type { AssigneeChoice } from '@/lib/platform/accounts/assignees'
import type { Thread } from '@/lib/triage/inbox/threads'
import { ThreadBar } from './thread-bar'

interface Loaded {
  threads: Thread[]
  choices: AssigneeChoice[]
}

const ThreadsContext = createContext<Loaded>({ threads: [], choices: [] })

export function Threads({ children, ...loaded }: Loaded & { children: ReactNode }): ReactNode {
  return <ThreadsContext value={loaded}>{children}</ThreadsContext>
}

/** Nothing where the page has loaded no threads, or for a settled question without comments. */
export function ThreadOf({ questionId, className }: { questionId: string; className?: string }): ReactNode {
  const { threads, choices } = use(ThreadsContext)
  const thread = threads.find(({ id }) => id === questionId)
  if (!thread || (!thread.open && thread.comments.length === 0)) return null
  return (
    <div className={className}>
      <ThreadBar thread={thread} choices={choices} />
    </div>
  )
}
