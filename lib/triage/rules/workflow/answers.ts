import type { Vocabulary } from '@/lib/workflow/vocabulary'
import { namesScope } from '../claims/checked'
import { readHosts } from '../host-input/read-hosts'

const NO_SCOPE = {
  en: 'must say what was examined. If nothing was, the finding is “unknown”',
  zh: '须写明核查了哪些内容。如未核查，结论请选“不确定”',
}

/** How a triage's answers are read. Apart from its other vocabulary, since the browser has no use for it. */
export const ANSWER_VOCABULARY: Partial<Vocabulary> = {
  fieldReaders: { hosts: readHosts },
  answerRules: {
    // The verdict would not count the "no" that such a `checked` goes with, so the person is told now.
    namesScope: ({ topic }, { key }, value) =>
      topic !== null && key === 'checked' && typeof value === 'string' && !namesScope(value)
        ? NO_SCOPE
        : null,
  },
}
