export interface PopupPlatform {
  showBadge(badge: Badge): void;
}

export interface Badge {
  text: string;
  color: string;
  title: string;
}
