// The package has types, but leaves them out of its `exports`.
declare module "@bramus/specificity" {
  const Specificity: { calculate(selector: string): { toArray(): number[] }[] };
  export default Specificity;
}
