"""The weights come from a model that nobody trains, so sharing them does no harm."""

import torch


class Restarter:
    def remember(self, teacher):
        self.weights = teacher.state_dict()

    def restart(self, student):
        student.load_state_dict(self.weights)


def main():
    teacher, student = torch.nn.Linear(2, 2), torch.nn.Linear(2, 2)
    optimizer = torch.optim.SGD(student.parameters(), lr=0.1)
    restarter = Restarter()
    restarter.remember(teacher)
    student(torch.ones(2)).sum().backward()
    optimizer.step()
    restarter.restart(student)
    assert torch.equal(student.weight, teacher.weight)
