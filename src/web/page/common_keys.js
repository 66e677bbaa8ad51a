// The keys that most users change, which the form shows first. All else about them comes from their declarations.

/** @type {{title: string, only?: string[], keys: Record<string, string>}[]} */
export const commonKeys = [
  {
    title: "Cluster",
    keys: {
      cluster: "Known cluster",
      "cluster.node": "Server",
      "cluster.nodes": "Servers",
      "cluster.node.gpu": "GPU",
      "cluster.node.nic_speed": "NIC speed",
      "cluster.network.topology": "Network",
      "cluster.network.oversubscription": "Oversubscription",
      "prices.gpu_hour": "$ per GPU-hour",
    },
  },
  { title: "Model", only: ["training", "serving"], keys: { model: "Model" } },
  {
    title: "Training",
    only: ["training"],
    keys: {
      "training.framework": "Framework",
      "training.precision": "Precision",
      "training.tokens": "Tokens to train",
      "training.sequence": "Sequence length",
      "training.global_batch": "Global batch",
      "training.micro_batch": "Micro-batch",
      "training.parallel.tensor": "Tensor parallel",
      "training.parallel.pipeline": "Pipeline parallel",
      "training.parallel.context": "Context parallel",
      "training.parallel.expert": "Expert parallel",
      "training.virtual_stages": "Virtual stages",
      "training.zero": "ZeRO stage",
      "training.recompute": "Recompute",
    },
  },
  {
    title: "Serving",
    only: ["serving"],
    keys: {
      "serving.engine": "Engine",
      "serving.precision": "Precision",
      "serving.input": "Tokens in",
      "serving.output": "Tokens out",
      "serving.concurrency": "Users at once",
      "serving.rate": "Or requests/s",
      "serving.parallel.tensor": "Tensor parallel",
      "serving.parallel.pipeline": "Pipeline parallel",
      "serving.parallel.expert": "Expert parallel",
      "serving.replicas": "Replicas",
      "serving.limits.ttft": "First token within",
      "serving.limits.tpot": "Each token within",
    },
  },
];

/** Giving a key takes out the one that it stands in place of. @type {Values} */
export const inPlaceOf = { "serving.rate": "serving.concurrency", "serving.concurrency": "serving.rate" };

/**
 * What a job starts with when it turns from one of the two to the other. Its tensor groups are known to suit its model.
 * @param {Values} effective
 */
export function firstSections(effective) {
  const tensor = (/** @type {string} */ use) => `parallel: {tensor: ${effective[`${use}.parallel.tensor`] ?? 1}}`;
  return { training: `{${tensor("serving")}}`, serving: `{input: 1000, output: 500, ${tensor("training")}}` };
}
