import type { Outcome } from '@/components/ui/outcome'
import type { TriggerView } from '@/lib/engine/triggers/schemas'

export interface TriggerActions {
  create(trigger: unknown): Promise<Outcome<TriggerView>>
  change(id: string, change: unknown): Promise<Outcome<TriggerView>>
  replaceKey(id: string, request: unknown): Promise<Outcome<TriggerView>>
  remove(id: string): Promise<Outcome>
}
