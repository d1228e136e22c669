-- CreateIndex
CREATE INDEX "Question_state_expiresAt_idx" ON "Question"("state", "expiresAt");
