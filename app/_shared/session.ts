import { cookies } from 'next/headers'
import { redirect } from 'next/navigation'
import { cache } from 'react'
import type { Actor } from '@/lib/platform/accounts/roles'
import { actorOfSession } from '@/lib/platform/accounts/sessions'

/** Not from the request's header: an action that changes the password replaces the cookie before the page is drawn. */
export const currentActor = cache(
  async (): Promise<Actor | null> => actorOfSession(new Headers({ cookie: (await cookies()).toString() })),
)

/** Every page calls this itself, since a layout is not rendered again on navigation. */
export async function requireActor(returnTo: string): Promise<Actor> {
  const actor = await currentActor()
  if (actor) return actor
  redirect(returnTo === '/' ? '/sign-in' : `/sign-in?next=${encodeURIComponent(returnTo)}`)
}
