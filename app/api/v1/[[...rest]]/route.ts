import { OPERATIONS } from '@/app/api/_operations'
import { dispatcher } from '@/app/api/_shared/dispatch'

const answer = dispatcher(OPERATIONS)

export { answer as GET, answer as POST, answer as PUT, answer as PATCH, answer as DELETE, answer as OPTIONS }
