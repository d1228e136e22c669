import { route } from '@/app/api/_shared/route'
import { remindOfQuestion } from '@/lib/triage/inbox/remind'

export const POST = route(({ actor, params }) => remindOfQuestion(actor, params.id))
