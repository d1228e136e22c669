-- CreateTable
CREATE TABLE "DeviceSearch" (
    "runId" TEXT NOT NULL,
    "toolId" TEXT NOT NULL,
    "changedAt" TIMESTAMPTZ(3),
    "savedAt" TEXT NOT NULL,
    "asked" TEXT[],
    "failures" INTEGER NOT NULL DEFAULT 0,
    "againAt" TIMESTAMPTZ(3),

    CONSTRAINT "DeviceSearch_pkey" PRIMARY KEY ("runId","toolId")
);

-- CreateIndex
CREATE INDEX "DeviceSearch_againAt_idx" ON "DeviceSearch"("againAt");

-- AddForeignKey
ALTER TABLE "DeviceSearch" ADD CONSTRAINT "DeviceSearch_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Triage"("runId") ON DELETE CASCADE ON UPDATE CASCADE;
