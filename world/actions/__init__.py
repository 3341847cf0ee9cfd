"""The verbs that systems call: play a turn, edit a row, fill a bag, book money, count a deed."""
