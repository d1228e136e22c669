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
import { type IconName, vocabulary } from '@/lib/workflow/vocabulary'

const ICONS: Record<IconName, LucideIcon> = {
  Braces,
  Code,
  FileText,
  Globe,
  ListOrdered,
  MessageCircleQuestion,
  Repeat,
  ShieldCheck,
  Sparkles,
  Split,
  StickyNote,
  Timer,
  Workflow,
  Wrench,
}

export function NodeIcon({ type }: { type: string }): ReactNode {
  const known = vocabulary.nodeTypes[type]
  const Icon = known ? ICONS[known.icon] : Box
  return (
    <span
      className={`grid size-7 shrink-0 place-items-center rounded-md ${type === 'ask' ? 'bg-accent/12 text-accent' : 'bg-subtle text-muted'}`}
    >
      <Icon className="size-4" />
    </span>
  )
}
