// A walk over a lowered tree.

#include "syntax/node.h"

static void walk_all(const Nodes *nodes, NodeVisitor *visit, void *context) {
  array_each (node, nodes) node_walk(*node, visit, context);
}

void node_walk(const Node *node, NodeVisitor *visit, void *context) {
  if (!node || !visit(context, node)) return;
  for (uint32_t i = 0; i < node->count; i++) node_walk(node->children[i], visit, context);
  if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA) {
    walk_all(&node->function->decorators, visit, context);
    array_each (parameter, &node->function->parameters) {
      node_walk(parameter->default_value, visit, context);
    }
    node_walk(node->function->body, visit, context);
  } else if (node->kind == NODE_CLASS) {
    walk_all(&node->class_syntax->decorators, visit, context);
    walk_all(&node->class_syntax->bases, visit, context);
  }
}
