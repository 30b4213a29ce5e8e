const groups = new Map<string, number>();

/** Puts a tab that an agent opened in that agent's group, in browsers that have tab groups. */
export async function groupTab(tabId: number, agent: string): Promise<void> {
  const { tabs, tabGroups } = chrome as Partial<typeof chrome>;
  const { group, get } = tabs ?? {};
  if (!group || !get) return;
  try {
    const key = `${(await get(tabId)).windowId} ${agent}`;
    // A group ends with its last tab.
    const joined =
      groups.has(key) && (await group({ tabIds: [tabId], groupId: groups.get(key) }).catch(() => undefined));
    if (joined) return;
    const groupId = await group({ tabIds: [tabId] });
    groups.set(key, groupId);
    await tabGroups?.update(groupId, { title: agent, color: "orange" });
  } catch {
    // The tab has closed, or its window takes no groups.
  }
}
