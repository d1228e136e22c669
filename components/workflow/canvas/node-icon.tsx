import {
  Box,
  Braces,
  Code,
  FileText,
  Globe,
  ListOrdered,
  type LucideIcon,
  MessageCircleQuestion,
  Repeat,
  ShieldCheck,
  Sparkles,
  Split,
  StickyNote,
  Timer,
  Workflow,
  Wrench,
} from 'lucide-react'
import type { ReactNode } from 'react'

const ICONS = new Map<string, LucideIcon>([
  ['ask', MessageCircleQuestion],
  ['set', Braces],
  ['branch', Split],
  ['loop', Repeat],
  ['tool', Wrench],
  ['report', FileText],
  ['python', Code],
  ['javascript', Code],
  ['llm', Sparkles],
  ['logic', Sparkles],
  ['http_request', Globe],
  ['subworkflow', Workflow],
  ['foreach', ListOrdered],
  ['gate', ShieldCheck],
  ['wait', Timer],
  ['note', StickyNote],
])

export function NodeIcon({ type }: { type: string }): ReactNode {
  const Icon = ICONS.get(type) ?? Box
  return (
    <span
      className={`grid size-7 shrink-0 place-items-center rounded-md ${type === 'ask' ? 'bg-accent/12 text-accent' : 'bg-subtle text-muted'}`}
    >
      <Icon className="size-4" />
    </span>
  )
}
