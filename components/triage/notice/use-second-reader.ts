import { useEffect, useState } from 'react'
import { type Failure, type Outcome, sendJson } from '@/components/ui/outcome'
import type { ModelReading } from '@/lib/evidence/notices/read/reading'

type Reply = { byModel: ModelReading | null }

export interface SecondReader {
  byModel: ModelReading | undefined
  /** The model's name, while it reads. */
  waitsFor: string | null
  failure: Failure | null
  retry(): void
}

/** It calls the API, because confirming would wait in line behind a server action. */
export function useSecondReader(
  noticeId: string,
  stored: ModelReading | undefined,
  model: string | null,
): SecondReader {
  const [answer, setAnswer] = useState<Outcome<Reply> | null>(null)
  const waitsFor = stored || answer ? null : model
  useEffect(() => {
    if (waitsFor) void sendJson<Reply>(`/api/v1/notices/${noticeId}/second-reading`).then(setAnswer)
  }, [noticeId, waitsFor])
  return {
    byModel: stored ?? ((answer?.ok && answer.value.byModel) || undefined),
    waitsFor,
    failure: answer?.ok === false ? answer : null,
    retry: () => setAnswer(null),
  }
}
