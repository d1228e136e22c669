import type { Criticality } from '@/lib/evidence/model/component'
import { wordOf } from './host-input/cells'

// Bare numbers and 等保 levels are left out: some scales count up and others down.
const WORDS: [Criticality, RegExp][] = [
  [
    'critical',
    /^((mission|business)?critical|veryhigh|highest|core|核心|关键|[极很最]高|(非常|特别|极其?|很)重要)$/,
  ],
  ['high', /^(high|important|major|较?高|(比?较)?重要)$/],
  ['normal', /^(normal|medium|moderate|standard|中等?|一般(重要)?|普通)$/],
  ['low', /^((very)?low|lowest|minor|[较很极最]?低|次要|[不非]重要)$/],
]

export function criticalityOf(cell: string): Criticality | undefined {
  const word = wordOf(cell).replace(/(资产|系统|业务|级)$/, '')
  return WORDS.find(([, words]) => words.test(word))?.[0]
}
